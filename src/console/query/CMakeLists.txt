vitrine_add_module(analysis
  SOURCES
    cells.cpp changes.cpp column_scan.cpp component_match.cpp condition.cpp diff.cpp edit.cpp
    entity_index.cpp field.cpp filter.cpp hierarchy.cpp inspect.cpp long_form.cpp map.cpp
    names.cpp number_layout.cpp overview.cpp pairs.cpp pool_index.cpp query.cpp
    query_comparison.cpp query_completion.cpp query_path.cpp query_tokens.cpp range_scan.cpp
    record_comparer.cpp rows.cpp sort.cpp statistics.cpp text_sort.cpp value.cpp
    value_text.cpp view.cpp column_order.cpp marks.cpp prefab_guard.cpp
  USES vitrine::snapshot vitrine::text)
