format: 2
datasets:
- id: sample
  name: sample
  file: sample.csv
- id: offices
  name: offices
  file: offices.csv
dashboard:
  title: Outlook
  widgets:
  - id: w1
    title: Sales by week, with a forecast
    kind: line
    query:
      dataset: sample
      dimensions:
      - by: period
        column: Order Date
        grain: week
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
      forecast: 8
    layout:
      x: 0
      "y": 0
      w: 6
      h: 5
  - id: w2
    title: Change in sales by category, November 2025 vs October 2025
    kind: waterfall
    query:
      dataset: sample
      dimensions:
      - by: column
        column: Category
      measures:
      - name: Change in sales
        calculation:
          type: formula
          operator: subtract
          left:
            type: aggregate
            function: sum
            of:
              column: Sales
            only:
            - field:
                by: period
                column: Order Date
                grain: month
              test:
                one_of:
                - date: "2025-11-01"
          right:
            type: aggregate
            function: sum
            of:
              column: Sales
            only:
            - field:
                by: period
                column: Order Date
                grain: month
              test:
                one_of:
                - date: "2025-10-01"
        format:
          currency: $
      filters:
      - any:
        - field:
            by: period
            column: Order Date
            grain: month
          test:
            one_of:
            - date: "2025-10-01"
        - field:
            by: period
            column: Order Date
            grain: month
          test:
            one_of:
            - date: "2025-11-01"
      sort: largest
    style:
      orientation: horizontal
      stacked: false
    layout:
      x: 6
      "y": 0
      w: 6
      h: 5
  - id: w3
    title: Staff by country
    kind: map
    query:
      dataset: offices
      dimensions:
      - by: column
        column: Country
      measures:
      - name: Total staff
        calculation:
          type: aggregate
          function: sum
          of:
            column: Staff
        format: plain
      sort: largest
    style:
      orientation: horizontal
      stacked: false
      atlas: countries
    layout:
      x: 0
      "y": 5
      w: 6
      h: 6
  - id: w4
    title: US staff by state
    kind: map
    query:
      dataset: offices
      dimensions:
      - by: column
        column: State
      measures:
      - name: Total staff
        calculation:
          type: aggregate
          function: sum
          of:
            column: Staff
        format: plain
      filters:
      - field:
          by: column
          column: State
        test:
          none_of:
          - "null"
      sort: largest
    style:
      orientation: horizontal
      stacked: false
      atlas: states
    layout:
      x: 6
      "y": 5
      w: 6
      h: 6
  filters: []
  model: []
  theme: system
