package fault

func backendFaults() []Fault {
	return []Fault{}
}
