// Package convert writes a module for another release.
package convert

import "github.com/irrefute/irrefute/ir"

// To returns a converted copy.
func To(m *ir.Module, _ ir.Release) (*ir.Module, map[string]error) { return m.Clone(), nil }
