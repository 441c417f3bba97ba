format: 1
name: recipe
request: total fee; fee by shop; fee by month; add a kind filter
inputs:
- id: 691045f571fa306033fb8df918f4eb024d3f9b02-1
  name: visits
  file: visits.csv
  rows: 6
  columns:
  - Day
  - Shop
  - Kind
  - Fee
asks:
- words: add a kind filter
  need:
    type: filter
    column: Kind
- words: total fee
  need:
    type: widget
    columns:
    - Fee
    kind: null
- words: fee by shop
  need:
    type: widget
    columns:
    - Fee
    - Shop
    kind: null
- words: fee by month
  need:
    type: widget
    columns:
    - Fee
    - Day
    kind: null
dashboard:
  title: Untitled dashboard
  widgets:
  - id: w1
    title: Total fee
    kind: kpi
    query:
      dataset: 691045f571fa306033fb8df918f4eb024d3f9b02-1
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
      x: 0
      "y": 0
      w: 12
      h: 2
  - id: w3
    title: Fee by month
    kind: line
    query:
      dataset: 691045f571fa306033fb8df918f4eb024d3f9b02-1
      dimensions:
      - by: period
        column: Day
        grain: month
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
      "y": 2
      w: 6
      h: 5
  - id: w2
    title: Fee by shop
    kind: bar
    query:
      dataset: 691045f571fa306033fb8df918f4eb024d3f9b02-1
      dimensions:
      - by: column
        column: Shop
      measures:
      - name: Total fee
        calculation:
          type: aggregate
          function: sum
          of:
            column: Fee
        format: plain
      sort: largest
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 2
      w: 6
      h: 5
  filters:
  - id: f1
    dataset: 691045f571fa306033fb8df918f4eb024d3f9b02-1
    column: Kind
    kind: dropdown
  model: []
  theme: system
