package main

import (
	"os"

	"github.com/irrefute/irrefute/internal/fault"
)

type faultsCmd struct{}

func (faultsCmd) Run() error { return fault.List(os.Stdout) }
