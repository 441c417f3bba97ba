format: 1
datasets:
- id: tickets
  name: tickets
  file: tickets.csv
dashboard:
  title: Untitled dashboard
  widgets:
  - id: w1
    title: Total wait
    kind: kpi
    query:
      dataset: tickets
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
      dataset: tickets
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
    dataset: tickets
    name: Wait
    formula: "[Closed] - [Opened]"
  theme: system
