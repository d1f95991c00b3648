#### scale
for e in '10/3' 'scale=2; 10/3' 'scale=2; 1/3*100' 'scale=3; -1/8' '1.50*2' '1.5*1.5' '0.1+0.25' '7%3' 'scale=2; 7%3' '2^10' '2^-1' 'scale=2;2^-1' '1.05^10' 'sqrt(2)' 'scale=5;sqrt(2)' '-2^2' '(3.7+0.5)/1' '1-1.00' 'length(12.340);scale(1.50)' '2^3^2' '10-2-3'; do echo "$e" | bc; done
#### comparisons
echo '1.5>1.25; 2==2.0; 1!=1; 3<=2; 1&&0; 1||0; !0; if (2>1) 5 else 6' | bc; (( $(echo '0.5 < 1' | bc -l) )) && echo yes
#### bases
echo 'obase=16;255;obase=2;10;0.1;-5.25;obase=20;1234.5' | bc; echo 'ibase=16;FF;1.8' | bc; echo 'obase=16;ibase=2;11111111' | bc; echo 'ibase=8;19;A' | bc
#### long-numbers
echo '2^300' | bc; echo '2^300' | BC_LINE_LENGTH=0 bc; echo '2^300' | bc | bc; echo 'scale=100; 1/7' | bc
#### math-library
echo '1/3;4*a(1);e(1);e(-2.5);e(100);l(2);l(.001);l(1);l(1000)/l(10);s(1);s(-20);c(1);c(0);a(-5);j(0,1);j(2,3.5);e(l(2)*.5);scale=2;l(10);e(0);scale=60;4*a(1)' | bc -l
#### programs
bc <<'E'
/* a
comment */
define f(n) {
  if (n <= 1) return (1)
  return n * f(n-1)  # more
}
define sum(a[], n) { auto i, s; for (i = 0; i < n; i++) s += a[i]; return s; }
define void set(*a[]) { a[0] = 9 }
f(20)
for (i = 0; i < 5; i++) { if (i == 1) continue; if (i == 4) break; v[i] = i * i }
sum(v[], 5); set(v[]); v[0]
while (i > 2) i--
x = 3; x ^= 2; (x += 1); last + .
print "x=", x, "\n"; "raw
"
quit
1
E
#### mistakes-cost-one-line
printf '1/0; 5\n1 +* 2\n3\nsqrt(-1)\nf(1)\n1e3\n4\n + 1\n' | bc 2>/dev/null; echo $?; printf '1+1' | bc 2>&1
#### files
echo 'x=4' >f; echo 'x*2' | bc -q f; bc nope 2>/dev/null; echo $?
#### expr-arithmetic
expr 1 + 2 \* 3; expr \( 1 + 2 \) \* 3; expr -7 / 2; expr -7 % 2; expr 2 - 2; echo $?; expr 99999999999999999999 + 1; expr 010 + 0; expr 10 \> 9; expr a \< b; expr 1 = 01; expr '' \| x; expr 1 \& 0; expr 1 \| 1 / 0; expr 2 != 3
#### expr-strings
expr length héllo; expr substr hello 2 3; expr substr hello 0 1; expr index hello lo; expr abc123 : '[a-z]*'; expr v1.2 : 'v\([0-9]*\)'; expr abc : b; echo $?; expr match abc 'x\(.\)'; expr + length
#### expr-mistakes
for e in '1 +' 'a + 1' '1 / 0' '1 2' '( 1' '1.5 + 1'; do expr $e 2>&1; echo $?; done; expr 2>&1
