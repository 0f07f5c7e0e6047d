"""Prints a loop whose sixty arms each use the end of a chain of sixty values."""

SIZE = 60

print("declare i32 @next(i32)\ndefine void @f(i32 %v0) {\nentry:")
for n in range(SIZE):
    print(f"  %v{n + 1} = xor i32 %v{n}, {n + 1}")
cases = " ".join(f"i32 {n}, label %arm{n}" for n in range(SIZE))
print("  br label %loop\nloop:\n  %op = call i32 @next(i32 0)")
print(f"  switch i32 %op, label %exit [{cases}]")
for n in range(SIZE):
    print(f"arm{n}:\n  call i32 @next(i32 %v{SIZE})\n  br label %loop")
print("exit:\n  ret void\n}")
