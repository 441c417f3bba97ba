CREATE TABLE items AS
SELECT n, 40100 + 7 * n AS plu,
    ['Bananas', 'Baking Potatoes', 'Vine Tomatoes', 'Gala Apples', 'Whole Milk 2L', 'Mature Cheddar', 'Greek Yoghurt', 'Salted Butter',
        'Sourdough Loaf', 'Croissants 4pk', 'Chocolate Muffins', 'Plain Bagels', 'Chicken Thighs', 'Beef Mince', 'Pork Sausages', 'Smoked Bacon',
        'Garden Peas', 'Chocolate Ice Cream', 'Margherita Pizza', 'Fish Fingers', 'Laundry Liquid', 'Kitchen Roll', 'Bin Liners', 'Dishwasher Tablets'][n + 1] AS name,
    ['Produce', 'Dairy', 'Bakery', 'Meat', 'Frozen', 'Household'][n // 4 + 1] AS department,
    round([0.7, 1.4, 1.1, 3.6, 1.8, 2.9][n // 4 + 1] * (1 + u(n, 'price')), 2) AS price
FROM range(24) t(n);

CREATE TABLE lines AS
SELECT i, below(850, u(i, 'receipt')) AS r, below(24, u(i, 'item') ** 1.2) AS n, 1 + below(5, u(i, 'qty') ** 2.5) AS qty,
    below(5, u(r, 'store') ** 1.3) AS store, u(r, 'lane') < 0.25 + 0.05 * store AS unstaffed, u(i, 'promo') < 0.22 AS promo
FROM range(2800) t(i);

COPY (
    SELECT 'R' || (500000 + r) AS RECEIPT_NO,
        TIMESTAMP '2024-01-01 07:00:00' + to_days(below(366, u(r, 'day'))) + to_minutes(below(450, u(r, 'a')) + below(450, u(r, 'b'))) AS TXN_DTTM,
        ['Ashby Road', 'Kingsmead', 'Harbourside', 'Northgate', 'Elm Park'][store + 1] AS STORE_NM,
        CASE WHEN unstaffed THEN 'Self Checkout' WHEN u(r, 'express') < 0.25 THEN 'Express' ELSE 'Main Bank' END AS LANE_TYPE,
        CASE WHEN NOT unstaffed THEN ['Asha Noor', 'Bill Tranter', 'Cerys Vaughan', 'Dan Okafor', 'Edie Marsh', 'Filip Nowak', 'Gwen Sayer', 'Hamid Reza',
            'Isla Munro', 'Joe Pickering', 'Kiran Sethi', 'Lena Brandt', 'Moira Keane', 'Nico Ferri', 'Opal Wray'][3 * store + 1 + below(3, u(r, 'operator'))] END AS OPERATOR_NM,
        pick(['Debit Card', 'Credit Card', 'Cash', 'Mobile Wallet', 'Gift Voucher'], u(r, 'tender') ** 1.6) AS TENDER_TYPE,
        CASE WHEN u(r, 'member') < 0.6 THEN 'LC' || (88000 + below(240, u(r, 'card'))) END AS LOYALTY_CARD_NO,
        plu AS PLU, name AS ITEM_DESC, department AS DEPT, qty AS QTY, price AS UNIT_PRC,
        CASE WHEN promo THEN 'Y' ELSE 'N' END AS PROMO_FLG,
        round(CASE WHEN promo THEN qty * price * pick([0.1, 0.2, 0.25], u(i, 'off')) ELSE 0 END, 2) AS DISC_AMT,
        round(qty * price - DISC_AMT, 2) AS NET_SALES_AMT,
        round(qty * price * (0.55 + 0.2 * u(n, 'cost')), 2) AS COGS_AMT
    FROM lines JOIN items USING (n) ORDER BY TXN_DTTM, r, i
) TO 'till_lines.csv';
