# Loads entry.jl and calls it as the judge asks. The protocol is in docs/harnesses.md.
module Harness

# Compiling this would take longer than most calls do.
Base.Experimental.@compiler_options compile = min optimize = 0 infer = false
@nospecialize

const MAX_DEPTH, PART, REPLIED = 32, 2000, 73
const READERS = r" (readlines?|eachline|stdin|ARGS)( |$)"
const requests, replies = open("/dev/fd/3"), open("/dev/fd/4", "w")
const statements, functions, tokens = Any[], Any[], String[]
const ANY_ARITY = " [ i0 i99 i0 F ]"
entry = nothing
is_copy = false

struct Unfit <: Exception
    why::String
end

hex(text::AbstractString)::String = bytes2hex(codeunits(String(text)))

function exchange(line::String)::String
    flush(stdout)
    write(replies, line, "\n")
    flush(replies)
    readline(requests)
end

"The values up to a closing bracket or the end. `words` is in reverse."
function read_values!(words::Vector)::Vector{Any}
    items = Any[]
    while !isempty(words) && (word = pop!(words)) != "]"
        tag, text = word[1], word[2:end]
        if tag == 'I'
            append!(items, parse.(Int, split(text, ',')))
        elseif tag in "[({<"
            push!(items, tag => read_values!(words))
        elseif tag in "TFN"
            push!(items, tag == 'N' ? nothing : tag == 'T')
        elseif tag in "sy"
            push!(items, tag == 's' ? String(hex2bytes(text)) : hex2bytes(text))
        else
            kind = tag == 'f' ? Float64 : tag == 'b' || tryparse(Int, text) === nothing ? BigInt : Int
            push!(items, parse(kind, text))
        end
    end
    items
end

function native(value::Any, as_matrix::Bool)::Any
    value isa Pair || return value
    items = Any[native(item, as_matrix) for item in value.second]
    value.first == '(' && return Tuple(items)
    value.first == '<' && return Dict(item[1] => item[2] for item in items)
    kind = isempty(items) ? Int : typeof(items[1])
    list = all(item -> item isa kind, items) ? Vector{kind}(items) : items
    is_table = list isa Vector{<:Vector} && all(row -> length(row) == length(list[1]), list)
    value.first == '{' ? Set(list) : as_matrix && is_table ? permutedims(reduce(hcat, list)) : list
end

function spell(value::Any, depth::Int)::Nothing
    depth > MAX_DEPTH && throw(Unfit("a list that is cyclic or more than $MAX_DEPTH deep"))
    length(tokens) > PART && !is_copy && exchange("part " * join(splice!(tokens, eachindex(tokens)), " "))
    if value isa Bool
        push!(tokens, value ? "T" : "F")
    elseif value isa Real
        push!(tokens, value isa Integer ? "i" * string(value) : "f" * string(Float64(value)))
    elseif value isa Union{AbstractString,AbstractChar,Symbol}
        push!(tokens, "s" * hex(string(value)))
    elseif value === nothing || value === missing
        push!(tokens, "N" * hex("nothing"))
    elseif value isa Number || !applicable(iterate, value)
        push!(tokens, "x" * hex(string(typeof(value))))
    else
        push!(tokens, value isa AbstractDict ? "<" : value isa AbstractSet ? "{" : "[")
        for item in (value isa AbstractMatrix ? eachrow(value) : value)
            spell(item, depth + 1)
        end
        push!(tokens, "]")
    end
    nothing
end

"The names in some code, each after a blank."
function names_in(code::Any)::String
    names = code isa Symbol ? " " * String(code) : ""
    for part in (code isa Expr ? code.args : Any[])
        names *= names_in(part)
    end
    names
end

"The name that a statement gives to a function, if it may define one."
function defined(code::Any)::Union{Symbol,Nothing}
    Meta.isexpr(code, (:(=), :function)) || return nothing
    target = code.args[1]
    while Meta.isexpr(target, (:call, :where, :(::)))
        target = target.args[1]
    end
    target isa Symbol ? target : nothing
end

function add_statements(code::Any)::Nothing
    Meta.isexpr(code, (:error, :incomplete)) && throw(Unfit(sprint(showerror, code.args[1])))
    Meta.isexpr(code, :toplevel) ? foreach(add_statements, code.args) : push!(statements, code)
    nothing
end

"Whether a statement is a function, with or without a name."
only_defines(code::Any)::Bool =
    Meta.isexpr(code, (:function, :->)) ||
    Meta.isexpr(code, :(=)) && (Meta.isexpr(code.args[1], :call) || only_defines(code.args[2]))

# This runs on the entry's time, so it has loops, where `map` or `filter` would have to be compiled.
function load()::String
    runs = reads = false
    for statement in statements
        runs |= !(statement isa LineNumberNode || only_defines(statement))
        reads |= occursin(READERS, names_in(statement))
    end
    runs && reads && return "functions"
    names, uses, reply = String[], String[], "functions"
    for statement in statements
        value = Core.eval(Main, statement)
        value isa Function || continue
        name = string(something(defined(statement), "#0"))
        if !(name in names)
            push!(names, name), push!(uses, ""), push!(functions, value)
        end
        at = findfirst(==(name), names)
        functions[at] = value
        uses[at] *= names_in(statement)
    end
    for at in 1:length(names)
        reply *= " [ s" * hex(names[at]) * " s" * hex(uses[at]) * ANY_ARITY * " ]"
    end
    reply
end

function call(values::Vector{Any}, is_held::Bool)::String
    place, terms, _, _, _, styles = values[1].second
    as_matrix = "table-as-matrix" in styles.second
    groups = Any[Any[native(it, as_matrix) for it in group.second] for group in values[2:end]]
    is_held && exchange("ready")
    answer, chain = entry, ""
    for group in groups
        answer isa Function || return "ended" * chain
        chain *= ANY_ARITY
        answer = answer(group...)
    end
    answer isa Function && return "function" * chain * ANY_ARITY
    place >= 0 && (answer = reduce(vcat, groups)[place+1])
    if terms >= 0
        Base.IteratorSize(answer) isa Union{Base.HasLength,Base.HasShape} && throw(Unfit("a value that is not lazy"))
        answer = collect(Iterators.take(answer, terms))
    end
    empty!(tokens)
    spell(answer, 0)
    "value " * join(tokens, " ")
end

"One call in a copy of this process. The copy writes its reply, and this one ends the line."
function trial(line::String)::String
    child = ccall(:fork, Cint, ())
    if child == 0
        global is_copy = true
        reply = respond("hold" * line[4:end])
        flush(stdout), write(replies, reply), flush(replies)
        ccall(:_exit, Cvoid, (Cint,), REPLIED)
    end
    status = Ref{Cint}(0)
    ccall(:waitpid, Cint, (Cint, Ptr{Cint}, Cint), child, status, 0)
    status[] == REPLIED << 8 ? "" : " stopped"
end

function respond(line::String)::String
    startswith(line, "try ") && return trial(line)
    words = reverse!(split(line))
    verb = pop!(words)
    try
        verb == "load" && return load()
        if verb == "parse"
            add_statements(Meta.parseall(read("entry.jl", String); filename = "entry.jl"))
        elseif verb == "pick"
            global entry = functions[read_values!(words)[1]+1]
        else
            return call(read_values!(words), verb == "hold")
        end
        "ready"
    catch error
        error isa Unfit && return (verb == "parse" ? "syntax x" : "unfit x") * hex(error.why)
        # To show an error in full takes seconds.
        "error x" * hex("it raised " * string(nameof(typeof(error))))
    end
end

function serve()::Nothing
    # What these calls compile is then ready in every copy.
    global entry = (values...) -> values[1]
    respond("call [ i-1 i-1 F [ ] [ ] [ ] ] [ [ I1,2 ] s61 f1.5 [ [ i1 ] ] ]")
    respond("call [ i-1 i-1 F [ ] [ ] [ ] ] [ s61 ] [ ]")
    push!(statements, :(x -> x)), load(), empty!(statements), empty!(functions)
    line = exchange("ready")
    while !isempty(line)
        line = exchange(Base.invokelatest(respond, line))
    end
end

end

Harness.serve()
