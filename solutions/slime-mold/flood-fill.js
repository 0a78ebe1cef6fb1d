[F,n]=`${require('fs').readFileSync(0)}`.split`
`.map(eval)
F=F.map(([x,y])=>x*43+y+1913).sort().slice(0,n)
N=[...Array(3e3)].map((_,i)=>i%43<1|F.some(p=>p>=i&p-p%43<i))
g=p=>{if(N[p]&&R[p]!=C){R[p]=C;for(var d=9;d--;)g(p+~~(d/3)*43+d%3-44)}}
R=N.map(_=>-1)
N.map((v,c)=>v&&(N[C=c]=0,g(F[0]),F.some(p=>R[p]-c))&&console.log(~~(c/43)-44,c%43-21*++N[c]))