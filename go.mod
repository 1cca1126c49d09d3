module github.com/irrefute/irrefute

go 1.26.0

require (
	github.com/alecthomas/kong v1.17.0
	github.com/cilium/ebpf v0.22.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.50.0
	golang.org/x/term v0.48.0
)

require github.com/google/gofuzz v1.2.0

require (
	github.com/elastic/go-seccomp-bpf v1.6.0
	golang.org/x/arch v0.33.0
)

require github.com/kballard/go-shellquote v0.0.0-20180428030007-95032a82bc51

require github.com/ebitengine/purego v0.11.3

require (
	github.com/rogpeppe/go-internal v1.16.0
	golang.org/x/tools v0.40.1-0.20260108161641-ca281cf95054 // indirect
)
