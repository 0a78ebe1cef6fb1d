def f(s):
 w=s.find('\n')+1;m=0
 for i,c in enumerate(s):
  R={i}
  for _ in range(9*(c>'#')):R|={q for p in R for q in(p-1,p+1,p-w,p+w)if'#'==(s+' '*14)[q]}
  m=max(m,len(R))
 return~-m