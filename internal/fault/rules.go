package fault

func ruleFaults() []Fault {
	return []Fault{}
}
