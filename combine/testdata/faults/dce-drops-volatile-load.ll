@port = external global i8

define void @f() {
  %unused = load volatile i8, ptr @port
  ret void
}
