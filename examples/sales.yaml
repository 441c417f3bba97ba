format: 1
datasets:
- id: sample
  name: sample
  file: sample.csv
dashboard:
  title: Sales
  widgets:
  - id: w1
    title: Total sales
    kind: kpi
    query:
      dataset: sample
      measures:
      - name: Total sales
        calculation:
          type: aggregate
          function: sum
          of:
            column: Sales
        format:
          currency: $
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 0
      w: 3
      h: 2
  - id: w2
    title: Total profit
    kind: kpi
    query:
      dataset: sample
      measures:
      - name: Total profit
        calculation:
          type: aggregate
          function: sum
          of:
            column: Profit
        format:
          currency: $
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
      references:
      - label: Target
        value: 200000.0
    layout:
      x: 3
      "y": 0
      w: 3
      h: 2
  - id: w3
    title: Profit margin
    kind: kpi
    query:
      dataset: sample
      measures:
      - name: Profit margin
        calculation:
          type: formula
          operator: divide
          left:
            type: aggregate
            function: sum
            of:
              column: Profit
          right:
            type: aggregate
            function: sum
            of:
              column: Sales
        format: percent
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
      sparkline:
        by: period
        column: Order Date
        grain: month
    layout:
      x: 6
      "y": 0
      w: 3
      h: 2
  - id: w4
    title: Orders
    kind: kpi
    query:
      dataset: sample
      measures:
      - name: Orders
        calculation:
          type: aggregate
          function: distinct_count
          of:
            column: Order ID
        format: plain
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 9
      "y": 0
      w: 3
      h: 2
  - id: w5
    title: Sales and profit margin by quarter
    kind: combo
    query:
      dataset: sample
      dimensions:
      - by: period
        column: Order Date
        grain: quarter
      measures:
      - name: Total sales
        calculation:
          type: aggregate
          function: sum
          of:
            column: Sales
        format:
          currency: $
      - name: Profit margin
        calculation:
          type: formula
          operator: divide
          left:
            type: aggregate
            function: sum
            of:
              column: Profit
          right:
            type: aggregate
            function: sum
            of:
              column: Sales
        format: percent
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 2
      w: 6
      h: 5
  - id: w6
    title: Sales by segment
    kind: pie
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Segment
      measures:
      - name: Total sales
        calculation:
          type: aggregate
          function: sum
          of:
            column: Sales
        format:
          currency: $
      - name: Share
        calculation:
          type: aggregate
          function: sum
          of:
            column: Sales
        transform: share_of_total
        format: percent
      sort: largest
    style:
      orientation: horizontal
      stacked: false
      colour_keys:
      - text: Consumer
      - text: Corporate
      - text: Small Business
    layout:
      x: 6
      "y": 2
      w: 6
      h: 5
  - id: w8
    title: Profit by month
    kind: line
    query:
      dataset: sample
      dimensions:
      - by: period
        column: Order Date
        grain: month
      measures:
      - name: Total profit
        calculation:
          type: aggregate
          function: sum
          of:
            column: Profit
        format:
          currency: $
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 6
      "y": 7
      w: 6
      h: 5
  - id: w7
    title: Sales by region
    kind: bar
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Region
      measures:
      - name: Total sales
        calculation:
          type: aggregate
          function: sum
          of:
            column: Sales
        format:
          currency: $
      sort: largest
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 7
      w: 6
      h: 5
  - id: w9
    title: Sales, profit and profit margin by category
    kind: table
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Category
      measures:
      - name: Total sales
        calculation:
          type: aggregate
          function: sum
          of:
            column: Sales
        format:
          currency: $
      - name: Total profit
        calculation:
          type: aggregate
          function: sum
          of:
            column: Profit
        format:
          currency: $
      - name: Profit margin
        calculation:
          type: formula
          operator: divide
          left:
            type: aggregate
            function: sum
            of:
              column: Profit
          right:
            type: aggregate
            function: sum
            of:
              column: Sales
        format: percent
      sort: largest
    style:
      orientation: horizontal
      stacked: false
      totals: true
      cell_bars: true
    layout:
      x: 0
      "y": 12
      w: 12
      h: 5
  filters:
  - id: f1
    dataset: sample
    column: Order Date
    kind: date_range
  - id: f2
    dataset: sample
    column: Region
    kind: dropdown
  model: []
  theme: system
