# Copy this to .github/workflows/ in a fork of llvm-project.
name: irrefute

on:
  pull_request:
    paths: ["llvm/test/**.ll"]

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 300
    steps:
      # What is checked out is the merge, whose first parent lacks the patch.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - run: |
          sudo apt-get update && sudo apt-get install -y ninja-build lld z3 qemu-user
          go install github.com/irrefute/irrefute/cmd/irrefute@latest
      - name: Build without the patch, and then with it
        run: |
          git switch --detach HEAD^1
          cmake -S llvm -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DLLVM_USE_LINKER=lld -DLLVM_TARGETS_TO_BUILD='X86;AArch64;RISCV'
          ninja -C build opt llc
          mkdir baseline && cp build/bin/opt build/bin/llc baseline
          git switch --detach "$GITHUB_SHA"
          ninja -C build opt llc
      - name: Review
        shell: bash
        run: |
          git diff -z --name-only --diff-filter=d HEAD^1 HEAD -- 'llvm/test/*.ll' |
            xargs -0r irrefute review --llvm build --baseline baseline --out findings | tee "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: findings
          path: findings
