format: 1
name: Waits
request: total wait; total fee
inputs:
- id: e712f423563502620a607ea418f5a5b375491348-1
  name: tickets
  file: tickets.csv
  rows: 2
  columns:
  - Ticket
  - Opened
  - Closed
  - Due
  - Fee
asks:
- words: total wait
  need:
    type: widget
    columns:
    - Wait
    kind: null
- words: total fee
  need:
    type: widget
    columns:
    - Fee
    kind: null
dashboard:
  title: Untitled dashboard
  widgets:
  - id: w1
    title: Total wait
    kind: kpi
    query:
      dataset: e712f423563502620a607ea418f5a5b375491348-1
      measures:
      - name: Total wait
        calculation:
          type: aggregate
          function: sum
          of:
            column: Wait
        format: plain
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 0
      w: 6
      h: 2
  - id: w2
    title: Total fee
    kind: kpi
    query:
      dataset: e712f423563502620a607ea418f5a5b375491348-1
      measures:
      - name: Total fee
        calculation:
          type: aggregate
          function: sum
          of:
            column: Fee
        format: plain
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 6
      "y": 0
      w: 6
      h: 2
  filters: []
  model:
  - type: column
    dataset: e712f423563502620a607ea418f5a5b375491348-1
    name: Wait
    formula: "[Closed] - [Opened]"
  theme: system
