%node = type { %node*, i32 }

@head = global %node* null
@slot = global i32* getelementptr inbounds ({ [2 x i32] }, { [2 x i32] }* @table, i32 0, inrange i32 0, i32 1)
@table = external global { [2 x i32] }

define i32 @walk(i32 (%node*)* %visit) {
  %first = load %node*, %node** @head
  %field = getelementptr %node, %node* %first, i64 0, i32 1
  %n = call i32 %visit(%node* %first)
  store i32 %n, i32* %field
  call void bitcast (i32 (i32 (%node*)*)* @walk to void ()*)()
  ret i32 %n
}
