format: 1
datasets:
- id: sample
  name: sample
  file: sample.csv
dashboard:
  title: Distributions
  widgets:
  - id: w1
    title: Distribution of sales, sales under 1000
    kind: histogram
    query:
      dataset: sample
      dimensions:
      - by: bins
        column: Sales
        width: 50.0
      measures:
      - name: Rows
        calculation:
          type: rows
        format: plain
      filters:
      - field:
          by: column
          column: Sales
        test:
          range:
            from: Unbounded
            to:
              Excluded:
                int: 1000
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 0
      w: 6
      h: 5
  - id: w2
    title: Spread of discount by category
    kind: box
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Category
      measures:
      - name: Lowest
        calculation:
          type: aggregate
          function: min
          of:
            column: Discount
        format: percent
      - name: Lower quartile
        calculation:
          type: aggregate
          function:
            percentile: 25
          of:
            column: Discount
        format: percent
      - name: Median
        calculation:
          type: aggregate
          function: median
          of:
            column: Discount
        format: percent
      - name: Upper quartile
        calculation:
          type: aggregate
          function:
            percentile: 75
          of:
            column: Discount
        format: percent
      - name: Highest
        calculation:
          type: aggregate
          function: max
          of:
            column: Discount
        format: percent
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 6
      "y": 0
      w: 6
      h: 5
  - id: w3
    title: Profit vs sales by city
    kind: scatter
    query:
      dataset: sample
      dimensions:
      - by: column
        column: City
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
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
      trend_line: true
    layout:
      x: 0
      "y": 5
      w: 6
      h: 5
  - id: w4
    title: Profit vs sales by product
    kind: scatter
    query:
      dataset: sample
      dimensions:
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
      - name: Total profit
        calculation:
          type: aggregate
          function: sum
          of:
            column: Profit
        format:
          currency: $
      - name: Total quantity
        calculation:
          type: aggregate
          function: sum
          of:
            column: Quantity
        format: plain
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 6
      "y": 5
      w: 6
      h: 5
  - id: w6
    title: Sales by quarter and segment
    kind: line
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
      stacked: false
      multiples: true
      colour_keys:
      - text: Consumer
      - text: Corporate
      - text: Small Business
    layout:
      x: 6
      "y": 10
      w: 6
      h: 5
  - id: w5
    title: Sales by weekday and category
    kind: heatmap
    query:
      dataset: sample
      dimensions:
      - by: part
        column: Order Date
        part: weekday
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
      sort: keys_ascending
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 0
      "y": 10
      w: 6
      h: 5
  filters: []
  model: []
  theme: system
