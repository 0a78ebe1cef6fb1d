{-# LANGUAGE FlexibleInstances #-}
{-# LANGUAGE GADTs #-}
{-# LANGUAGE MultiParamTypeClasses #-}
{-# LANGUAGE UndecidableInstances #-}

-- | Calls a Haskell entry as the judge asks. The protocol is in docs/harnesses.md.
--
-- An answer is read from what @show@ makes of it. So the entry's types get their defaults just as
-- they do under @main = print (f 1)@.
module Judge (Reader (..), Optional (..), argument, value, stated, action, terms, serve) where

import Control.Exception
import Control.Monad (forever, when)
import qualified Data.ByteString.Char8 as Bytes
import Data.Char
import System.Environment (getArgs)
import System.Exit (ExitCode)
import System.IO

data Value = Whole !Integer | Real !Double | Truth !Bool | Text String | Items ![Value] | None

-- | Stands for a type. Lists and tuples of these stand for lists and tuples.
data Reader a where
  Num :: Num a => Reader a
  Fractional :: Fractional a => Reader a
  Bool :: Reader Bool
  Char :: Reader Char
  String :: Reader String

newtype Optional reader = Maybe reader

class Reads reader a where
  from :: reader -> Value -> a

instance a ~ b => Reads (Reader a) b where
  from Num (Whole n) = fromInteger n
  from Fractional (Real x) = realToFrac x
  from Bool (Truth truth) = truth
  from Char (Text [c]) = c
  from String (Text text) = text
  from _ _ = error "an argument does not fit its type"

instance (Reads r a, b ~ Maybe a) => Reads (Optional r) b where
  from _ None = Nothing
  from (Maybe reader) present = Just (from reader present)

instance (Reads r a, b ~ [a]) => Reads [r] b where
  from readers list = zipWith from (cycle readers) (items list)

instance (Reads r a, Reads s b, z ~ (a, b)) => Reads (r, s) z where
  from (r, s) v = (at 0 r v, at 1 s v)

instance (Reads r a, Reads s b, Reads t c, z ~ (a, b, c)) => Reads (r, s, t) z where
  from (r, s, t) v = (at 0 r v, at 1 s v, at 2 t v)

instance (Reads r a, Reads s b, Reads t c, Reads u d, z ~ (a, b, c, d)) => Reads (r, s, t, u) z where
  from (r, s, t, u) v = (at 0 r v, at 1 s v, at 2 t v, at 3 u v)

instance
  (Reads r a, Reads s b, Reads t c, Reads u d, Reads w e, z ~ (a, b, c, d, e)) =>
  Reads (r, s, t, u, w) z
  where
  from (r, s, t, u, w) v = (at 0 r v, at 1 s v, at 2 t v, at 3 u v, at 4 w v)

at :: Reads r a => Int -> r -> Value -> a
at index reader tuple = from reader (items tuple !! index)

items :: Value -> [Value]
items (Items list) = list
items _ = []

-- | From the number of terms and the arguments to the answer as it is shown.
type Call = Int -> [Value] -> IO String

argument :: Reads r a => r -> (b -> Call) -> (a -> b) -> Call
argument reader rest f count values = rest (f (from reader (head values))) count (tail values)

value :: Show a => a -> Call
value result count _ = return (if count < 0 then show result else "Finite")

stated :: (Reads r a, Show a) => r -> a -> Call
stated reader result = value (result `asTypeOf` from reader None)

action :: Show a => IO a -> Call
action run count values = run >>= \result -> value result count values

terms :: Show a => [a] -> Call
terms list count _ = return (show (take count list))

-- | The tokens of the shown value at the start of a text, and the rest of that text.
spell :: String -> ([String], String)
spell text = case dropWhile (== ' ') text of
  '[' : rest -> let (tokens, after) = spellItems rest in ("[" : tokens, after)
  '(' : ')' : rest -> ([hexToken 'x' "`()`"], rest)
  '(' : rest -> case spell rest of
    (tokens, ')' : after) -> ratio tokens after
    (tokens, after) -> let (more, end) = spellItems after in ("[" : tokens ++ more, end)
  quote : rest | quote `elem` "\"'" -> let (s, after) = unquote quote rest in ([hexToken 's' s], after)
  other -> case span (\c -> isAlphaNum c || c `elem` ".-_'") other of
    ("True", rest) -> (["T"], rest)
    ("False", rest) -> (["F"], rest)
    ("Nothing", rest) -> ([hexToken 'N' "Nothing"], rest)
    ("Just", rest) -> spell rest
    ("fromList", rest) -> let (tokens, after) = spell rest in ("{" : drop 1 tokens, after)
    (word, rest)
      | null word -> ([hexToken 'x' (take 60 other)], "")
      | all (\c -> isDigit c || c == '-') word -> ratio ['i' : word] rest
      | not (isAlpha (head word)) || word `elem` ["NaN", "Infinity"] -> (['f' : word], rest)
      | otherwise -> ([hexToken 'x' (take 60 other)], dropWhile (`notElem` ",])") rest)

spellItems :: String -> ([String], String)
spellItems (',' : rest) = spellItems rest
spellItems (c : rest) | c `elem` "])" = (["]"], rest)
spellItems "" = (["]"], "")
spellItems text =
  let (tokens, after) = spell text
      (more, end) = spellItems after
   in (tokens ++ more, end)

ratio :: [String] -> String -> ([String], String)
ratio ['i' : above] (' ' : '%' : ' ' : text) = case span isDigit text of
  ("1", rest) -> (['i' : above], rest)
  (below, rest) ->
    let exact = fromInteger (read above) / fromInteger (read below)
     in (['f' : show (fromRational exact :: Double)], rest)
ratio tokens rest = (tokens, rest)

unquote :: Char -> String -> (String, String)
unquote quote text = case text of
  '\\' : '&' : rest -> unquote quote rest
  '\\' : 'n' : rest -> '\n' `before` rest
  '\\' : _ | [(c, rest)] <- readLitChar text -> c `before` rest
  c : rest | c /= quote -> c `before` rest
  _ -> ("", drop 1 text)
  where
    before c rest = let (s, after) = unquote quote rest in (c : s, after)

hexToken :: Char -> String -> String
hexToken tag text = tag : concatMap digits (concatMap (encode . ord) text)
  where
    digits byte = map intToDigit [byte `div` 16, byte `mod` 16]
    encode code
      | code < 0x80 = [code]
      | otherwise =
        let more = length (takeWhile (<= code) [0x80, 0x800, 0x10000])
            sixes = [code `div` 64 ^ place `mod` 64 | place <- [more, more - 1 .. 0]]
         in zipWith (+) ([0xc0, 0xe0, 0xf0] !! (more - 1) : repeat 0x80) sixes

decode :: [Int] -> String
decode [] = ""
decode (first : rest) = chr (foldl (\code byte -> code * 64 + byte - 0x80) start more) : decode after
  where
    count = length (takeWhile (<= first) [0xc0, 0xe0, 0xf0])
    start = first - [0, 0xc0, 0xe0, 0xf0] !! count
    (more, after) = splitAt count rest

-- | Reads values up to a closing bracket or the end. `done` has those before, last first.
parse :: [Value] -> [Bytes.ByteString] -> ([Value], [Bytes.ByteString])
parse done [] = (reverse done, [])
parse done (token : rest) = case Bytes.head token of
  ']' -> (reverse done, rest)
  'I' -> parse (foldl (\list n -> (: list) $! whole n) done (Bytes.split ',' body)) rest
  'y' -> next (Items (map (Whole . toInteger) (bytes (Bytes.unpack body)))) rest
  's' -> let text = decode (bytes (Bytes.unpack body)) in length text `seq` next (Text text) rest
  'f' -> next (Real (read (Bytes.unpack body))) rest
  'T' -> next (Truth True) rest
  'F' -> next (Truth False) rest
  'N' -> next None rest
  tag | tag `elem` "ib" -> next (whole body) rest
  _ -> case parse [] rest of (inner, after) -> next (Items inner) after
  where
    body = Bytes.tail token
    next item = item `seq` parse (item : done)
    whole = Whole . maybe 0 fst . Bytes.readInteger
    bytes (high : low : more) = digitToInt high * 16 + digitToInt low : bytes more
    bytes _ = []

-- | Answers the judge's requests with the call whose number is on the command line.
serve :: [Call] -> IO ()
serve calls = do
  call <- (calls !!) . read . head <$> getArgs
  requests <- openBinaryFile "/dev/fd/3" ReadMode
  replies <- openBinaryFile "/dev/fd/4" WriteMode
  let send tokens = do
        line <- evaluate (Bytes.pack (unwords tokens ++ "\n"))
        hFlush stdout >> Bytes.hPut replies line >> hFlush replies
      pause tokens = send tokens >> Bytes.hGetLine requests >> return ()
      answer wantsTruth tokens = case splitAt 4096 tokens of
        ([truth], _) | wantsTruth && truth `elem` ["T", "F"] -> send ["value", truth, truth]
        (part, []) -> send ("value" : part)
        (part, rest) -> pause ("part" : part) >> answer False rest
      failed problem = case fromException problem of
        Just status -> throwIO (status :: ExitCode)
        Nothing -> send ["error", hexToken 'x' (take 1000 (displayException (problem :: SomeException)))]
  send ["ready"]
  forever $ do
    verb : tokens <- Bytes.words <$> Bytes.hGetLine requests
    (Items (_ : Whole count : Truth wantsTruth : _) : groups, _) <- evaluate (parse [] tokens)
    when (count >= 0) (hSetBuffering stdout NoBuffering)
    when (verb == Bytes.pack "hold") (pause ["ready"])
    handle failed (call (fromInteger count) (concatMap items groups) >>= answer wantsTruth . fst . spell)
