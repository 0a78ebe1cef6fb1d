# frozen_string_literal: true

# Prints the outline of each source that it is sent, without running it. See docs/harnesses.md.
class Outline
  NODE = RubyVM::AbstractSyntaxTree::Node
  VARIABLES = %i[LVAR DVAR GVAR IVAR CONST].freeze
  ASSIGNMENTS = %i[LASGN DASGN DASGN_CURR GASGN IASGN CDECL].freeze
  CONSTANTS = %i[LIT SYM INTEGER FLOAT STR ZLIST NIL TRUE FALSE].freeze
  # Where in each kind of node the name of a method is.
  METHODS = { FCALL: 0, VCALL: 0, CALL: 1, QCALL: 1, OPCALL: 1, LIT: 0, SYM: 0 }.freeze

  def initialize(source)
    @source = source
    @line_starts = source.b.lines("\n").each_with_object([0]) do |line, starts|
      starts << (starts.last + line.size)
    end
  end

  def print
    body = RubyVM::AbstractSyntaxTree.parse(@source).children.last
    # A `#!` line may wrap the source in a loop that reads and prints.
    line("runs") if @source.b.start_with?("#!")
    statement(body)
    last = body&.type == :BLOCK ? children(body).last : body
    line("value", "#", "-") if %i[CALL FCALL VCALL OPCALL ITER].include?(last&.type)
    line("words", *descendants(body).flat_map { |node| node.children.grep(Symbol) }.uniq)
  rescue SyntaxError, SystemStackError, ArgumentError, EncodingError
    line("runs")
  end

  private

  def line(*words) = puts(words.map { |word| word.to_s.b.tr(" \n", "_") }.join(" "))

  def children(node) = node.children.grep(NODE)

  def descendants(node)
    all = [node].compact
    all.each { |known| all.concat(children(known)) }
  end

  def statement(node)
    case node&.type
    when nil, *CONSTANTS then nil
    when :BLOCK, :BEGIN then children(node).each { |child| statement(child) }
    when :DEFN then line("function", ".#{node.children[0]}", "-", *uses(node))
    when :CLASS, :MODULE, :SCLASS then reopened(node)
    when *ASSIGNMENTS then assignment(node)
    else expression(node)
    end
  end

  def reopened(node)
    line("runs")
    descendants(node).each do |method|
      line("value", ".#{method.children[0]}", "-", *uses(method)) if method.type == :DEFN
    end
  end

  def assignment(node)
    value = node.children.last
    return line("runs", *uses(node)) unless value.is_a?(NODE) && node.children[0].is_a?(Symbol)

    line(sort(value), node.children[0], "-", *uses(value))
    statement(value) if sort(value) == "value"
  end

  def expression(node)
    return if node.type == :FCALL && node.children[0] == :require
    return line("runs", *uses(node)) if sort(node) == "value"

    at = @line_starts[node.first_lineno - 1] + node.first_column
    line(sort(node), "##{at}", at, *uses(node))
  end

  def sort(node)
    maker = node.children[0] if node.type == :ITER
    is_proc = maker&.type == :FCALL && %i[proc lambda].include?(maker.children[0])
    return "function" if is_proc || node.type == :LAMBDA

    VARIABLES.include?(node.type) ? "alias" : "value"
  end

  def uses(node)
    names = free(node) { [] }
    return names unless names.include?(".eval")

    free(node) { |text| text.b.scan(/[$@]?\w+/n).flat_map { |word| [word, ".#{word}"] } }
  end

  # The names that no scope within the node binds. The block gives those in a string.
  def free(node, &quoted)
    names = children(node).flat_map { |child| free(child, &quoted) }
    name = node.children[METHODS.fetch(node.type, 0)]
    names << ".#{name}" if METHODS.key?(node.type) && name.is_a?(Symbol)
    names << name.to_s if VARIABLES.include?(node.type)
    names.concat(quoted.call(name)) if name.is_a?(String)
    node.type == :SCOPE ? names.uniq - name.map(&:to_s) : names
  end
end

$VERBOSE = nil
channel = IO.new(3, "r+")
channel.each_line do |line|
  Outline.new([line.chomp].pack("H*").force_encoding("UTF-8")).print
  $stdout.flush
  channel.syswrite("ready\n")
end
