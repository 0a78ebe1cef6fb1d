f=eval(gets).min(gets.to_i).map{_1*99+_2+49}
w=f[0,1]
f.map{|p|q=w.min_by{(_1/99-p/99)**2+(_1%99-p%99)**2}
(w<<p;p+=(q/99<=>p/99)*99+(q%99<=>p%99))until p==q}
(w-f).map{|c|u=(w-[c]).tally;r=f[0,1]
r.map{|p|9.times{u.delete(k=p+_1/3*99+_1%3-100)&&r<<k}}
f-r==[]&&w-=[c]}
p w.map{[_1/99,_1%99-49]}