vitrine_add_module(analysis
  SOURCES
    cells.cpp changes.cpp column_order.cpp component_match.cpp diff.cpp edit.cpp field.cpp
    filter.cpp hierarchy.cpp inspect.cpp long_form.cpp map.cpp marks.cpp names.cpp overview.cpp
    prefab_guard.cpp query.cpp query_comparison.cpp query_completion.cpp query_path.cpp
    query_tokens.cpp record_comparer.cpp sort.cpp statistics.cpp text_sort.cpp value_text.cpp
    view.cpp debug_fields.cpp keys.cpp unrecorded.cpp contrast.cpp value_order.cpp
  USES vitrine::match vitrine::text)
