; report: https://github.com/llvm/llvm-project/pull/193094
; stage: llc
; args: -mtriple=riscv64-linux-gnu -mattr=+m,+a,+f,+d,+c -target-abi=lp64d -O2 -mattr=+v
; wrong-in: 14 15 16 19 22
; right-in: 23
; witness: with float %v0 = 0.0, the result: the source has nan(0x7FC00000), and the target has 0.0
; fault: An ordered product of a scalable vector has only the lanes of a vscale of 1.
; found-by: a campaign on one target

define float @f(float %v0, <vscale x 8 x float> %v3) {
  %v4 = call float @llvm.vector.reduce.fmul.nxv8f32(float %v0, <vscale x 8 x float> %v3)
  ret float %v4
}

declare float @llvm.vector.reduce.fmul.nxv8f32(float, <vscale x 8 x float>)
