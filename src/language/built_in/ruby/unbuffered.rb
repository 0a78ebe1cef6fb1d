# frozen_string_literal: true

$stdout.sync = true
