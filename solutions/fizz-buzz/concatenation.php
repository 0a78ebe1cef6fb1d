<?for($n=fgets(STDIN);$i++<$n;)echo($i%3?"":"Fizz").($i%5?"":"Buzz")?:$i,"
";