.PHONY: run test build setup lint bench nightly release

export CGO_ENABLED := 0

GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

# A short campaign on the newest LLVM. Findings are good news, not a failure.
run: build
	bin/irrefute fuzz --time 20s --out out || test $$? -eq 1

test: setup
	go test ./...

build: setup
	go build -o bin/irrefute ./cmd/irrefute

setup:
	@scripts/install-packages

lint:
	go vet ./...
	go run $(GOLANGCI_LINT) run ./...

# One package at a time, so that the benchmarks do not disturb each other.
bench: setup
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 0 ./...

# Every fuzz target, the wide proofs and a campaign; docs/campaigns.md has the settings.
nightly: build
	scripts/nightly $(PARTS)

# An archive of the program and its manual, in dist/.
release:
	scripts/release
