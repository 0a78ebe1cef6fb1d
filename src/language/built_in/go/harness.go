// Package judge calls a Go entry as the judge asks. The protocol is in docs/harnesses.md.
package judge

import (
	"bufio"
	"encoding"
	"encoding/hex"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A value of a request. Its tag is the first character of its token.
type value struct {
	tag   byte
	text  string
	items []value
}

// A misfit says why the arguments do not suit the function.
type misfit string

var (
	offered []interface{}
	channel = os.NewFile(3, "judge")
	reply   []byte
	// A byte and a rune are numbers too, so the answer's type says which is meant.
	wantsText bool
)

// Offer adds the function of the next typing.
func Offer(function interface{}) { offered = append(offered, function) }

// parse reads values up to a closing bracket or the end, and gives the tokens that are left.
func parse(tokens []string) (items []value, rest []string) {
	for rest = tokens; len(rest) > 0; {
		item := value{tag: rest[0][0], text: rest[0][1:]}
		rest = rest[1:]
		switch item.tag {
		case ']':
			return
		case 'I':
			for _, digits := range strings.Split(item.text, ",") {
				items = append(items, value{tag: 'i', text: digits})
			}
			continue
		case 'b':
			item.tag = 'i'
		case 's', 'y':
			bytes, _ := hex.DecodeString(item.text)
			if item.text = string(bytes); item.tag == 'y' {
				item = value{tag: '[', items: codes(item.text, reflect.Uint8)}
			}
		case '[', '(', '{', '<':
			item.items, rest = parse(rest)
		}
		items = append(items, item)
	}
	return
}

// codes gives the bytes or the runes of a text.
func codes(text string, kind reflect.Kind) (items []value) {
	for at := 0; at < len(text); {
		code, size := rune(text[at]), 1
		if kind == reflect.Int32 {
			code, size = utf8.DecodeRuneInString(text[at:])
		}
		items = append(items, value{tag: 'i', text: strconv.Itoa(int(code))})
		at += size
	}
	return
}

func isCharacter(kind reflect.Kind) bool { return kind == reflect.Uint8 || kind == reflect.Int32 }

// natural gives the type that a value has where any will do.
func natural(given value) reflect.Type {
	samples := map[byte]interface{}{'i': 0, 'f': 0.0, 'T': true, 'F': true, 's': ""}
	if sample, ok := samples[given.tag]; ok {
		return reflect.TypeOf(sample)
	}
	return reflect.TypeOf([]interface{}{})
}

// take gives a value the type of its parameter. One that does not fit is never cast.
func take(given value, wanted reflect.Type) reflect.Value {
	made, kind := reflect.New(wanted).Elem(), wanted.Kind()
	isList := strings.IndexByte("[({<", given.tag) >= 0
	if given.tag == 's' && isCharacter(kind) && len(codes(given.text, kind)) == 1 {
		given = codes(given.text, kind)[0]
	} else if given.tag == 's' && kind == reflect.Slice && isCharacter(wanted.Elem().Kind()) {
		given, isList = value{tag: '[', items: codes(given.text, wanted.Elem().Kind())}, true
	}
	var problem error
	switch big, isBig := made.Addr().Interface().(encoding.TextUnmarshaler); {
	case given.tag == 'N' && (kind == reflect.Ptr || kind == reflect.Interface || kind == reflect.Slice):
	case kind == reflect.Interface && wanted.NumMethod() == 0:
		made.Set(take(given, natural(given)))
	case kind == reflect.Ptr:
		made.Set(take(given, wanted.Elem()).Addr())
	case isBig && given.tag == 'i':
		problem = big.UnmarshalText([]byte(given.text))
	case kind == reflect.Bool && (given.tag == 'T' || given.tag == 'F'):
		made.SetBool(given.tag == 'T')
	case kind == reflect.String && given.tag == 's':
		made.SetString(given.text)
	case reflect.Int <= kind && kind <= reflect.Int64 && given.tag == 'i':
		var number int64
		number, problem = strconv.ParseInt(given.text, 10, wanted.Bits())
		made.SetInt(number)
	case reflect.Uint <= kind && kind <= reflect.Uintptr && given.tag == 'i':
		var number uint64
		number, problem = strconv.ParseUint(given.text, 10, wanted.Bits())
		made.SetUint(number)
	case (kind == reflect.Float32 || kind == reflect.Float64) && (given.tag == 'i' || given.tag == 'f'):
		var number float64
		number, problem = strconv.ParseFloat(given.text, wanted.Bits())
		made.SetFloat(number)
	case isList && kind == reflect.Map:
		made.Set(reflect.MakeMap(wanted))
		for _, item := range given.items {
			if given.tag == '{' && wanted.Elem().Kind() == reflect.Bool {
				item = value{items: []value{item, {tag: 'T'}}}
			} else if len(item.items) != 2 {
				panic(misfit("a list does not fit " + wanted.String()))
			}
			made.SetMapIndex(take(item.items[0], wanted.Key()), take(item.items[1], wanted.Elem()))
		}
	case isList && (kind == reflect.Slice || kind == reflect.Array && made.Len() == len(given.items)):
		if kind == reflect.Slice {
			made.Set(reflect.MakeSlice(wanted, len(given.items), len(given.items)))
		}
		for at, item := range given.items {
			made.Index(at).Set(take(item, wanted.Elem()))
		}
	case isList && kind == reflect.Struct && wanted.NumField() == len(given.items):
		for at, item := range given.items {
			// Reflection may set a field with a small initial only through its address.
			field := made.Field(at)
			reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(take(item, field.Type()))
		}
	default:
		problem = strconv.ErrSyntax
	}
	if problem != nil {
		panic(misfit("an argument does not fit its type, " + wanted.String()))
	}
	return made
}

func put(tag, text string) { reply = append(append(append(reply, ' '), tag...), text...) }

func putText(tag, text string) { put(tag, hex.EncodeToString([]byte(text))) }

func putAll(opener string, count, depth int, item func(int) reflect.Value) {
	put(opener, "")
	for at := 0; at < count; at++ {
		give(item(at), depth+1)
	}
	put("]", "")
}

func character(code reflect.Value) string {
	if code.Kind() == reflect.Uint8 {
		return string([]byte{byte(code.Uint())})
	}
	return string(rune(code.Int()))
}

// give spells an answer.
func give(answer reflect.Value, depth int) {
	switch kind := answer.Kind(); {
	case depth > 32:
		putText("x", "a value that is too deep")
	case kind == reflect.Invalid:
		putText("N", "nil")
	case answer.Type().String() == "big.Int" && answer.CanInterface():
		copied := reflect.New(answer.Type())
		copied.Elem().Set(answer)
		put("i", fmt.Sprint(copied))
	case kind == reflect.Ptr || kind == reflect.Interface:
		give(answer.Elem(), depth+1)
	case kind == reflect.Bool:
		put(map[bool]string{true: "T", false: "F"}[answer.Bool()], "")
	case kind == reflect.String:
		putText("s", answer.String())
	case wantsText && isCharacter(kind):
		putText("s", character(answer))
	case answer.CanInt():
		put("i", strconv.FormatInt(answer.Int(), 10))
	case answer.CanUint():
		put("i", strconv.FormatUint(answer.Uint(), 10))
	case answer.CanFloat():
		put("f", strconv.FormatFloat(answer.Float(), 'g', -1, 64))
	case kind == reflect.Slice && wantsText && isCharacter(answer.Type().Elem().Kind()):
		var text strings.Builder
		for at := 0; at < answer.Len(); at++ {
			text.WriteString(character(answer.Index(at)))
		}
		putText("s", text.String())
	case kind == reflect.Slice || kind == reflect.Array:
		putAll("[", answer.Len(), depth, answer.Index)
	case kind == reflect.Struct:
		putAll("[", answer.NumField(), depth, answer.Field)
	case kind == reflect.Map:
		put("<", "")
		for entries := answer.MapRange(); entries.Next(); {
			pair := []reflect.Value{entries.Key(), entries.Value()}
			putAll("[", 2, depth, func(at int) reflect.Value { return pair[at] })
		}
		put("]", "")
	default:
		putText("x", "a value of type "+answer.Type().String())
	}
}

// finish spells what a function has returned. Several results are a tuple, and a set may be a map's keys.
func finish(results []reflect.Value, answerType value) {
	switch {
	case len(results) == 0:
		putText("x", "no result")
	case len(results) > 1:
		putAll("[", len(results), 0, func(at int) reflect.Value { return results[at] })
	case results[0].Kind() == reflect.Map && answerType.items[0].text == "set":
		put("{", "")
		for entries := results[0].MapRange(); entries.Next(); {
			if held := entries.Value(); held.Kind() != reflect.Bool || held.Bool() {
				give(entries.Key(), 1)
			}
		}
		put("]", "")
	default:
		give(results[0], 0)
	}
}

func hasText(kind value) bool {
	found := kind.text == "string" || kind.text == "char" || kind.text == "grid"
	for _, inner := range kind.items {
		found = found || hasText(inner)
	}
	return found
}

func takes(function reflect.Type, count int) bool {
	return function.NumIn() == count || function.IsVariadic() && function.NumIn() == count+1
}

// call makes one call, and gives the verb of its reply. It calls `start` once the arguments are ready.
func call(function reflect.Value, wishes []value, groups []value, start func()) (verb string) {
	defer func() {
		if problem := recover(); problem != nil {
			verb, reply = "error", nil
			if _, isMisfit := problem.(misfit); isMisfit {
				verb = "misfit"
				putText("x", fmt.Sprint(problem))
			} else {
				putText("x", fmt.Sprint("panic: ", problem))
			}
		}
	}()
	var all []reflect.Value
	results := []reflect.Type{function.Type()}
	for _, group := range groups {
		if len(results) != 1 || results[0].Kind() != reflect.Func || !takes(results[0], len(group.items)) {
			panic(misfit("it does not take its arguments in this way"))
		}
		taker := results[0]
		for at, item := range group.items {
			all = append(all, take(item, taker.In(at)))
		}
		for results = nil; len(results) < taker.NumOut(); {
			results = append(results, taker.Out(len(results)))
		}
	}
	start()
	returned, rest := []reflect.Value{function}, all
	for _, group := range groups {
		invoke := returned[0].Call
		if taker := returned[0].Type(); taker.IsVariadic() && taker.NumIn() == len(group.items) {
			invoke = returned[0].CallSlice
		}
		returned, rest = invoke(rest[:len(group.items)]), rest[len(group.items):]
	}
	if place, _ := strconv.Atoi(wishes[0].text); place >= 0 {
		returned = all[place : place+1]
	}
	if wantsText = hasText(wishes[3]); wishes[1].text != "-1" {
		putText("x", "a value, where the terms must be printed")
	} else if finish(returned, wishes[3]); wishes[2].tag == 'T' && len(reply) == 2 {
		reply = append(reply, reply...)
	}
	return "value"
}

// Serve answers the judge's requests with the function whose number is on the command line.
func Serve() {
	index, _ := strconv.Atoi(os.Args[1])
	requests := bufio.NewReader(channel)
	exchange := func(verb string) string {
		channel.Write(append(append([]byte(verb), reply...), '\n'))
		reply = nil
		line, problem := requests.ReadString('\n')
		if problem != nil {
			os.Exit(0)
		}
		return line
	}
	for verb := "ready"; ; {
		tokens := strings.Fields(exchange(verb))
		values, _ := parse(tokens[1:])
		verb = call(reflect.ValueOf(offered[index]), values[0].items, values[1:], func() {
			if tokens[0] == "hold" {
				exchange("ready")
			}
		})
	}
}
