package backends

import "testing"

func TestParseTarget(t *testing.T) {
	for text, want := range map[string]string{
		"x86_64-unknown-linux-gnu":        "x86-64",
		"x86_64--":                        "x86-64",
		"mips-mti-linux-gnu":              "mips",
		"mipsisa32r6el-linux-gnu":         "mips32r6",
		"mips64el-linux-gnuabi64":         "mips64el",
		"bpfel-unknown-none":              "bpf",
		"x86_64-pc-windows-msvc":          "",
		"x86_64-linux-gnux32":             "",
		"mips64el-linux-gnuabin32":        "",
		"mips64-linux-gnuabi64":           "",
		"aarch64-unknown-linux-gnu":       "aarch64",
		"arm64-apple-ios":                 "",
		"aarch64-linux-gnu_ilp32":         "",
		"riscv64gc-unknown-linux-musl":    "riscv64",
		"thumbv7-unknown-linux-gnueabihf": "armv7",
		"armv7-linux-gnueabi":             "",
		"i386-pc-linux-gnu":               "i686",
		"powerpc64le-unknown-linux-gnu":   "ppc64le",
		"powerpc64-unknown-linux-gnu":     "",
		"s390x-ibm-linux":                 "s390x",
		"s390x-ibm-zos":                   "",
		"sparc-linux-gnu":                 "",
		"":                                "",
	} {
		got, err := ParseTarget(text)
		if got.Name != want || (err == nil) != (want != "") {
			t.Errorf("ParseTarget(%q) = %q, %v; want %q", text, got.Name, err, want)
		}
	}
	for _, want := range Targets() {
		if got, err := ParseTarget(want.Name); got != want {
			t.Errorf("ParseTarget(%q) = %v, %v", want.Name, got, err)
		}
	}
}
