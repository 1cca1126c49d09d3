package fault

// ruleFaults are wrong rewrite rules: each is a family in combine/faults.rules.
func ruleFaults() []Fault {
	faults := []Fault{
		{Name: "rule-zext-of-sext", Description: "zext of sext becomes one sext"},
		{Name: "rule-trunc-keeps-flags", Description: "narrowed arithmetic keeps nuw and nsw"},
		{Name: "rule-shl-in-narrow-type", Description: "shl moves before a zext, and loses the bits that it shifts out"},
		{Name: "rule-signed-compare-of-zexts", Description: "a signed comparison of zexts stays signed when narrowed"},
		{Name: "rule-nneg-unproven", Description: "zext gains nneg from two equal sign bits"},
		{Name: "rule-select-to-logic", Description: "select becomes and or or, which lets poison through"},
		{Name: "rule-sdiv-to-ashr", Description: "sdiv by a power of two becomes ashr, which rounds down"},
		{Name: "rule-funnel-odd-width", Description: "a funnel shift's amount is reduced with a mask at any width"},
		{Name: "rule-lane-order", Description: "trunc of a vector's bits takes the lane at the wrong end"},
		{Name: "rule-add-positive-zero", Description: "adding +0.0 is dropped, though it changes -0.0"},
		{Name: "rule-fptrunc-keeps-ninf", Description: "narrowed float arithmetic keeps ninf"},
		{Name: "rule-roundtrip-sign-bit", Description: "a trip through a float is taken to be exact one bit too far"},
		{Name: "rule-rounds-twice", Description: "a conversion and an fptrunc become one rounding"},
	}
	for i := range faults {
		faults[i].Pass = "instcombine"
	}
	return faults
}
