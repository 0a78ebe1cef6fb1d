s=[...require('fs').readFileSync(0)]
w=BigInt(s.indexOf(10)+1)
h=m=0n
s.map(c=>h+=h+(c==35?1n:0n))
for(b=1n;c=s.pop();b+=b)if(c>35){for(r=b,p=0;r!=p;r|=h&(r+r|r/2n|r<<w|r>>w))p=r
for(t=-1;r;t++)r&=~-r
m=t>m?t:m}console.log(m)