F=[x+y*1j for x,y in sorted(eval(input()))[:int(input())]]
N={*F[:1]}
D=[i//3-1+i%3*1j-1j for i in range(9)]
k=lambda r:abs(r-q)
for p in F:
 q=p;q=min(N,key=k)
 while p-q:N|={p};p=min([p+d for d in D],key=k)
for c in[*N]:
 R=[*{F[0]}-{c}];U=N-{c}
 for p in R:T=U&{p+d for d in D};U-=T;R+=T
 if{*F}-{*R}:print(c.real,c.imag)
 else:N-={c}