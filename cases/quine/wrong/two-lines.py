q='print(end=f"{q=}\\nexec(q)")'
exec(q)