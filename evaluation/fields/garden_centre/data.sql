COPY (
    SELECT 5000 + i AS "Sale ID",
        DATE '2023-01-01' + below(731, u(i, 'day')) AS "Date",
        pick(['Northfield', 'Oakley', 'Riverbank', 'Stanton'], u(i, 'branch') ** 1.3) AS "Branch",
        pick(['Shrubs', 'Seeds', 'Tools', 'Compost', 'Pots'], u(i, 'department') ** 1.2) AS "Department",
        pick(['Till', 'Website', 'Phone'], u(i, 'channel') ** 1.8) AS "Channel",
        'K' || (100 + below(180, u(i, 'customer') ** 1.4)) AS "Customer",
        1 + below(30, u(i, 'quantity') ** 2) AS "Quantity",
        round(4 + 380 * u(i, 'takings') ** 2, 2) AS "Takings",
        round(1 + 90 * u(i, 'takings') ** 2 * u(i, 'profit'), 2) AS "Profit",
        round(0.2 + 24 * u(i, 'weight'), 1) AS "Weight",
        round(5 + 170 * u(i, 'height'), 1) AS "Height",
        CASE WHEN u(i, 'delivered') < 0.3 THEN 'Yes' ELSE 'No' END AS "Delivered"
    FROM range(1500) t(i)
) TO 'purchases.csv';
