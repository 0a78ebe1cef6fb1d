s=>Math.max(...[...s].map((c,i,[...a])=>(g=p=>[1,-1,w=~s.search`
`,-w].map(d=>a[d+=p]=='#'&&g(d,a[d]=++t)))(c>'#'?i:-99,t=0)&&t))