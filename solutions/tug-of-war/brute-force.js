m=eval(require('fs').readFileSync(0)+'')
f=(i,d,k)=>m[i]?f(i+1,d+m[i],k|1<<i)|f(i+1,d-m[i],k):d*d<b&&(b=d*d,K=k)
f(0,0,0,b=1e9)
console.log([0,1].map(s=>m.filter((x,j)=>K>>j&1^s)))