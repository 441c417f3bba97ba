CREATE TABLE draws AS
SELECT i, DATE '2023-01-04' + 7 * below(104, u(i, 'week')) AS started,
    below(24, u(i, 'product') ** 1.15) AS p,
    below(10, u(i, 'store') ** 1.1) AS s,
    below(5, u(i, 'type') ** 1.3) + 1 AS m,
    pick([7, 7, 14, 14, 21, 28], u(i, 'length') ** (0.5 + 0.25 * m)) AS days,
    pick(['Shelf Only', 'End of Aisle', 'Front of Store', 'Checkout'], u(i, 'display') ** 1.5) AS display,
    round(1.19 + 0.1 * below(55, u(p, 'price')), 2) AS regular,
    round(regular * CASE m WHEN 2 THEN 0.5 WHEN 3 THEN 0.67 ELSE 0.68 + 0.22 * u(i, 'depth') END, 2) AS promo,
    (days // 7) * (20 + below(150, u(i, 'baseline') * (0.4 + 0.6 * u(p, 'popular')))) AS baseline,
    round(baseline * (0.85 + (1 - promo / regular) * 3.2 * u(i, 'lift') + CASE WHEN display = 'Shelf Only' THEN 0 ELSE 0.3 * u(i, 'seen') END))::INT AS units
FROM range(2200) t(i);

COPY (
    SELECT 'PR' || (10000 + row_number() OVER (ORDER BY started, i)) AS Promo_ID,
        started AS Start_Date, started + days AS End_Date,
        301 + s AS Store_No,
        ['Ashford', 'Brookvale', 'Castlegate', 'Denholm', 'Eastwick', 'Fernhill', 'Greyfriars', 'Holloway', 'Ivybridge', 'Kingsmead'][s + 1] AS Store_Name,
        ['Superstore', 'Supermarket', 'Convenience'][s % 3 + 1] AS Store_Format,
        ['North', 'South', 'Midlands', 'West'][s % 4 + 1] AS Region,
        660000 + 37 * p AS Item_Code,
        ['Cheddar 400g', 'Cola 2L', 'Salted Crisps', 'Margherita Pizza', 'Laundry Liquid', 'Sliced Loaf',
            'Greek Yogurt', 'Orange Juice', 'Milk Chocolate Bar', 'Vanilla Ice Cream', 'Kitchen Roll', 'Croissants 4pk',
            'Salted Butter', 'Ground Coffee', 'Chocolate Cookies', 'Fish Fingers', 'Dishwasher Tablets', 'Bagels 5pk',
            'Double Cream', 'Sparkling Water', 'Roasted Peanuts', 'Garden Peas', 'Bin Bags', 'Chocolate Muffins'][p + 1] AS Item_Name,
        ['Dairy', 'Beverages', 'Snacks', 'Frozen', 'Household', 'Bakery'][p % 6 + 1] AS Department,
        CASE WHEN p % 5 IN (0, 3) THEN 'Yes' ELSE 'No' END AS Private_Label,
        ['Price Cut', 'Buy One Get One Free', 'Multibuy', 'Loyalty Price', 'Coupon'][m] AS Promo_Type,
        display AS Display_Location,
        CASE WHEN u(i, 'flyer') < 0.38 THEN 'Yes' ELSE 'No' END AS In_Flyer,
        regular AS Regular_Price, promo AS Promo_Price,
        baseline AS Baseline_Units, units AS Units_Sold,
        round(units * promo, 2) AS Sales_Value,
        round(units * regular * (0.42 + 0.14 * u(p, 'cost')), 2) AS Cost_Of_Goods,
        CASE WHEN p % 5 NOT IN (0, 3) AND u(i, 'funded') < 0.7 THEN round(units * (regular - promo) * (0.2 + 0.5 * u(i, 'funding')), 2) END AS Supplier_Funding,
        CASE WHEN u(i, 'stock') < 0.07 * units / baseline + 0.006 * s THEN 'Yes' ELSE 'No' END AS Out_Of_Stock
    FROM draws ORDER BY started, i
) TO 'Promotion_Results.csv';
