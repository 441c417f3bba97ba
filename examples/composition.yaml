format: 1
datasets:
- id: sample
  name: sample
  file: sample.csv
dashboard:
  title: Composition
  widgets:
  - id: w1
    title: Note
    kind: text
    query:
      dataset: sample
      measures:
      - name: Rows
        calculation:
          type: rows
        format: plain
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
      text: Every figure here comes from **{Rows} invented order lines**. Furniture is the one category that *loses* money.
    layout:
      x: 0
      "y": 0
      w: 12
      h: 2
  - id: w2
    title: Sales by quarter and segment
    kind: area
    query:
      dataset: sample
      dimensions:
      - by: period
        column: Order Date
        grain: quarter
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
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: true
      colour_keys:
      - text: Consumer
      - text: Corporate
      - text: Small Business
    layout:
      x: 0
      "y": 2
      w: 8
      h: 5
  - id: w3
    title: Sales by region and segment
    kind: bar
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Region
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
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: true
      full_stacks: true
      colour_keys:
      - text: Consumer
      - text: Corporate
      - text: Small Business
    layout:
      x: 8
      "y": 2
      w: 4
      h: 5
  - id: w4
    title: Sales by category and product
    kind: treemap
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Category
      - by: column
        column: Product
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
      colour_keys:
      - text: Clothing
      - text: Electronics
      - text: Furniture
      - text: Kitchen
      - text: Outdoor
      - text: Stationery
    layout:
      x: 0
      "y": 7
      w: 6
      h: 5
  - id: w5
    title: Profit by category
    kind: waterfall
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Category
      measures:
      - name: Total profit
        calculation:
          type: aggregate
          function: sum
          of:
            column: Profit
        format:
          currency: $
      sort: largest
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 6
      "y": 7
      w: 6
      h: 5
  - id: w6
    title: Orders by segment
    kind: funnel
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Segment
      measures:
      - name: Orders
        calculation:
          type: aggregate
          function: distinct_count
          of:
            column: Order ID
        format: plain
      sort: largest
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 12
      w: 6
      h: 5
  - id: w7
    title: Sales by region
    kind: pie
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
      solid: true
      colour_keys:
      - text: Central
      - text: East
      - text: North
      - text: South
      - text: West
    layout:
      x: 6
      "y": 12
      w: 6
      h: 5
  - id: w8
    title: Sales by category and quarter
    kind: pivot
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Category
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
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 17
      w: 12
      h: 5
  filters: []
  model: []
  theme: system
