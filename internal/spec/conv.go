package spec

import "github.com/irrefute/irrefute/ir"

// ConvSince returns the first release that has the calling convention with
// that keyword, or 0 if there is no such convention.
func ConvSince(keyword string) ir.Release {
	switch keyword {
	case "ccc", "fastcc", "coldcc", "tailcc", "ghccc", "anyregcc", "webkit_jscc", "cfguard_checkcc", "cxx_fast_tlscc",
		"preserve_mostcc", "preserve_allcc", "swiftcc", "swifttailcc", "hhvmcc", "hhvm_ccc", "intel_ocl_bicc",
		"x86_stdcallcc", "x86_fastcallcc", "x86_regcallcc", "x86_thiscallcc", "x86_vectorcallcc", "x86_intrcc",
		"x86_64_sysvcc", "win64cc", "arm_apcscc", "arm_aapcscc", "arm_aapcs_vfpcc", "aarch64_vector_pcs",
		"aarch64_sve_vector_pcs", "msp430_intrcc", "avr_intrcc", "avr_signalcc", "ptx_kernel", "ptx_device",
		"spir_kernel", "spir_func", "amdgpu_vs", "amdgpu_ls", "amdgpu_hs", "amdgpu_es", "amdgpu_gs", "amdgpu_ps",
		"amdgpu_cs", "amdgpu_kernel", "amdgpu_gfx":
		return 13
	case "aarch64_sme_preservemost_from_x0", "aarch64_sme_preservemost_from_x2":
		return 16
	case "amdgpu_cs_chain", "amdgpu_cs_chain_preserve":
		return 17
	case "graalcc", "m68k_rtdcc":
		return 18
	case "preserve_nonecc", "riscv_vector_cc", "aarch64_sme_preservemost_from_x1":
		return 19
	case "riscv_vls_cc":
		return 21
	case "amdgpu_gfx_whole_wave", "cheriot_compartmentcallcc", "cheriot_compartmentcalleecc", "cheriot_librarycallcc":
		return 22
	}
	return 0
}
