[n,m,M]=`${require('fs').readFileSync(0)}`.split`
`.map(eval)
f=(r,c)=>f[[r,c]]??=~r&&~c&&+!(r|c)+f(r-1,c)+f(r,c-1)
M.map(p=>f[p]=0)
console.log(f(n-1,m-1))