CREATE TABLE draws AS
SELECT i,
    DATE '2023-01-01' + below(2, u(i, 'year') ** 0.85) * 365 + below(365, (u(i, 'a') + u(i, 'b') ** 0.7) / 2) AS sold,
    below(16, u(i, 'crop') ** 1.25) AS crop,
    below(18, u(i, 'buyer') ** 1.3) AS buyer,
    below(7, u(i, 'farm') ** 1.2) AS farm,
    u(i, 'organic') < 0.12 + 0.07 * farm AS organic,
    below(3, u(i, 'grade') ** 1.9) AS grade,
    round((10 + [700, 60, 480, 140, 90, 110][buyer % 6 + 1] * u(i, 'weight') ** 1.5) * CASE WHEN crop IN (11, 14) THEN 0.1 ELSE 1 END, 1) AS kg,
    round([0.8, 2.9, 1.7, 6.4, 0.9, 2.1, 1.0, 1.9, 9.2, 3.1, 2.4, 14, 3.3, 1.3, 11, 8.1][crop + 1] * (1 - 0.22 * grade) * (1 + 0.3 * organic::INT) * (0.85 + 0.3 * u(i, 'price')), 2) AS price
FROM range(2200) t(i);

COPY (
    SELECT 4000 + row_number() OVER (ORDER BY sold, i) AS "Sale No",
        sold - below(9, u(i, 'age') ** 1.5) AS "Harvest Date",
        sold AS "Sale Date",
        ['Willow Bank', 'Long Acre', 'Redgate', 'Hazel Croft', 'Stony Ridge', 'Two Oaks', 'Millbrook'][farm + 1] AS "Farm",
        ['Potatoes', 'Tomatoes', 'Apples', 'Strawberries', 'Carrots', 'Lettuce', 'Onions', 'Pears', 'Raspberries', 'Spinach', 'Plums', 'Basil', 'Kale', 'Beetroot', 'Parsley', 'Blueberries'][crop + 1] AS "Product",
        ['Root Vegetables', 'Salad', 'Tree Fruit', 'Berries', 'Root Vegetables', 'Salad', 'Root Vegetables', 'Tree Fruit', 'Berries', 'Leafy Greens', 'Tree Fruit', 'Herbs', 'Leafy Greens',
            'Root Vegetables', 'Herbs', 'Berries'][crop + 1] AS "Product Group",
        ['Premium', 'Standard', 'Processing'][grade + 1] AS "Grade",
        CASE WHEN organic THEN 'Yes' ELSE 'No' END AS "Organic",
        ['Metro Fresh', 'The Copper Pot', 'Valumart', 'Corn Exchange Stalls', 'Barn Door Store', 'Greenbox Weekly', 'Harbour Produce', 'Bistro Nine', 'Goodfare', 'Riverside Saturday',
            'Orchard Pantry', 'Field to Door', 'Tillman Brothers', 'Salt and Sorrel', 'Daywell', 'Abbey Square Stalls', 'The Old Dairy', 'Roots Club'][buyer + 1] AS "Buyer",
        ['Wholesale', 'Restaurant', 'Supermarket', 'Farmers Market', 'Farm Shop', 'Box Scheme'][buyer % 6 + 1] AS "Sales Channel",
        kg AS "Weight (kg)",
        price AS "Price per kg",
        round(kg * price, 2) AS "Sale Value",
        CASE WHEN u(i, 'reject') < 0.15 THEN round(kg * (0.05 + 0.25 * u(i, 'share')), 1) ELSE 0 END AS "Rejected (kg)",
        CASE WHEN "Rejected (kg)" > 0 THEN pick(['Bruising', 'Mould', 'Undersize', 'Pest Damage'], u(i, 'why') ** 1.3) END AS "Rejection Reason",
        round(3 + kg * 0.07 * (0.5 + u(i, 'haul')), 2) AS "Transport Cost",
        CASE WHEN u(i, 'paid') < 0.87 THEN 'Paid' ELSE 'Unpaid' END AS "Payment Status"
    FROM draws ORDER BY sold, i
) TO 'produce_sales.csv';
