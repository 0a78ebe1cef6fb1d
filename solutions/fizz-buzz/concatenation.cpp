#import<cstdio>
main(int i,char**){int n;for(scanf("%d",&n);n--;puts(i++%5?"":"Buzz"))i%3?i%5&&printf("%d",i):printf("Fizz");}