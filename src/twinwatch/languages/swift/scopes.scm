(function_declaration "func" . (simple_identifier) @define.function) @scope.function
[
  (function_declaration) (init_declaration) (deinit_declaration) (subscript_declaration) (lambda_literal)
  (computed_getter) (computed_setter) (computed_modify) (willset_clause) (didset_clause)
] @scope.function
(property_declaration (computed_property (statements) @body) @scope.function)
(class_declaration declaration_kind: ["class" "struct" "enum" "actor"] . (type_identifier) @define.class) @scope.class
(protocol_declaration (type_identifier) @define.class) @scope.class
(class_declaration) @scope.class
(typealias_declaration "typealias" . (type_identifier) @define.class)
; What `guard` binds lives on after it, so it is no scope.
[(statements) (if_statement) (while_statement) (for_statement) (switch_entry) (catch_block)] @scope.block

(function_body) @body
(subscript_declaration (computed_property) @body)
(lambda_literal (statements) @body)
(computed_getter (statements) @body)
(computed_setter (statements) @body)
(willset_clause (statements) @body)
(didset_clause (statements) @body)
(function_declaration (type_parameters) @generics)
(function_declaration "->" . (_) @result)
(subscript_declaration "->" . (_) @result)
(lambda_function_type "->" . (_) @result)
(parameter (simple_identifier) @define.parameter . ":" (_) @type .) @parameter
(parameter external_name: (_) @member)
(lambda_parameter (simple_identifier) @define.parameter . ":" (_) @type .) @parameter
(lambda_parameter (simple_identifier) @define.parameter .) @parameter
(computed_setter (simple_identifier) @define.parameter @parameter)
(willset_clause (simple_identifier) @define.parameter @parameter)
(didset_clause (simple_identifier) @define.parameter @parameter)

[(pattern) (directly_assignable_expression)] @pattern
(directly_assignable_expression (tuple_expression) @pattern)
(pattern "." . (simple_identifier) @member)
(pattern (simple_identifier) @member . ":")
(pattern [(user_type) (optional_type) (array_type) (dictionary_type)] @expression)
(tuple_expression name: (_) @member)
(value_argument_label (simple_identifier) @member)
(enum_entry (simple_identifier) @member)
(control_transfer_statement ["break" "continue"] (simple_identifier) @member)

(property_declaration
  (pattern . (simple_identifier) @define.shadow .) . (type_annotation)? @type . "=" . (_) @value)
(property_declaration (pattern . (simple_identifier) @define.shadow .) . (type_annotation) @type)
(property_declaration (pattern) @define.shadow) @value
(for_statement item: (_) @define collection: (_) @value)
(_ (value_binding_pattern) . bound_identifier: (_) @define.shadow . (type_annotation)? @type . "=" . (_) @value)
; `guard let a` reads `a`, and leaves it unwrapped for the code below.
(guard_statement (value_binding_pattern) . bound_identifier: (_) @update . ["," (else)])
(pattern . (value_binding_pattern)) @define.shadow
(_ "case" . (value_binding_pattern) (pattern) @define.shadow)
(assignment target: (_) @write operator: "=" result: (_) @value)
(assignment target: (_) @update operator: ["+=" "-=" "*=" "/=" "%="] result: (_) @value)
(prefix_expression "&" (simple_identifier) @update)
(import_declaration (identifier (simple_identifier) @define.import .))

[(for_statement) (while_statement) (repeat_while_statement)] @loop
(switch_statement) @switch
(if_statement) @branch
(control_transfer_statement "return") @exit.return
(control_transfer_statement "break" (simple_identifier)? @label) @exit.break
(control_transfer_statement "continue" (simple_identifier)? @label) @exit.continue
(call_expression . (simple_identifier) @_name (#eq? @_name "defer")) @exit.defer
[(await_expression) (for_statement "await")] @exit.await
