; stage: opt
; args: -passes=default<O2>
; wrong-in: 19 22 23
; right-in: 13 14 15 16
; witness: f(-1) must give 0; the compiled code gives poison
; fault: A switch becomes a bitmap of seven entries, which an unchecked index of 7 runs past.
; tracker: no report was found
; found-by: mutants of LLVM's tests
; from-c: yes

target datalayout = "e-n32:64"

define i3 @f(i3 %x) {
entry:
  %inside = icmp sge i3 %x, -2
  br i1 %inside, label %choose, label %outside
choose:
  switch i3 %x, label %done [
    i3 1, label %a
    i3 2, label %b
    i3 -4, label %c
    i3 0, label %d
  ]
a:
  br label %done
b:
  br label %done
c:
  br label %done
d:
  br label %done
done:
  %r = phi i3 [ 0, %choose ], [ -4, %a ], [ -2, %b ], [ 0, %c ], [ 2, %d ]
  ret i3 %r
outside:
  ret i3 0
}
