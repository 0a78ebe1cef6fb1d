main=do n<-readLn;mapM(putStrLn.f)[1..n]
f i=max(show i)$concat[s|(d,s)<-[(3,"Fizz"),(5,"Buzz")],mod i d<1]