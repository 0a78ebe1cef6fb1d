# Runs the file that its first argument names, with the other arguments.

# PowerShell finds its drives in the table of mounts, which the sandbox hides. So it finds no file by itself.
foreach ($private:name in 'Utility', 'Management') {
  Import-Module -Assembly ([Reflection.Assembly]::Load("Microsoft.PowerShell.Commands.$name"))
}
# Only Windows has this alias, and most golfers count on it.
Set-Alias sort Sort-Object
$private:code = [scriptblock]::Create([IO.File]::ReadAllText($args[0]))
$private:words = @(if ($args.Count -gt 1) { $args[1..($args.Count - 1)] })
if ($code -match '\$input\b|\bprocess\s*\{') {
  & { while ($null -ne ($line = [Console]::In.ReadLine())) { $line } } | & $code @words
} else {
  & $code @words
}
