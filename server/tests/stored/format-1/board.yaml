format: 1
datasets:
- id: visits
  name: visits
  file: visits.csv
dashboard:
  title: Untitled dashboard
  widgets:
  - id: w1
    title: Total fee
    kind: kpi
    query:
      dataset: visits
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
      dataset: visits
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
      dataset: visits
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
    dataset: visits
    column: Kind
    kind: dropdown
  model: []
  theme: system
