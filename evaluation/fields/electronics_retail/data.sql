CREATE TABLE products AS
SELECT p, 100 + p AS ProductKey,
    ['Voltra', 'Nimbix', 'Okami', 'Halden', 'Zephra', 'Corvex', 'Lumio'][p % 7 + 1] AS Brand,
    ['Television', 'Projector', 'Laptop', 'Monitor', 'Smartphone', 'Tablet', 'Headphones', 'Soundbar', 'Console', 'Controller'][p % 10 + 1] AS Subcategory,
    ['TV & Video', 'Computing', 'Mobile', 'Audio', 'Gaming'][p % 10 // 2 + 1] AS Category,
    Brand || ' ' || Subcategory || ' ' || pick(['X', 'S', 'M'], u(p, 'series')) || (200 + 10 * p) AS ProductName,
    round([900, 600, 1100, 280, 750, 420, 130, 260, 450, 60][p % 10 + 1] * (0.6 + u(p, 'price'))) - 0.01 AS ListPrice
FROM range(50) t(p);

CREATE TABLE draws AS
SELECT i, DATE '2023-01-01' + below(731, u(i, 'day') ** 0.88) AS sold,
    below(50, u(i, 'product') ** 1.15) AS p,
    1 + below(9, u(i, 'store') ** 1.25) AS store,
    below(700, u(i, 'customer') ** 1.3) AS customer,
    1 + below(4, u(i, 'quantity') ** 4) AS quantity,
    pick([0, 0, 0, 0, 0.05, 0.1, 0.15, 0.25], u(i, 'discount')) AS discount,
    pick(['In Store', 'In Store', 'In Store', 'Home Delivery', 'Home Delivery', 'Click & Collect'], u(i, 'channel')) AS channel
FROM range(2700) t(i);

COPY (SELECT ProductKey, ProductName, Brand, Category, Subcategory, ListPrice FROM products ORDER BY p) TO 'Products.csv';

COPY (
    SELECT s AS StoreKey,
        ['Harbor Point', 'Maple Crossing', 'Union Square', 'Lakeview', 'Redwood Plaza', 'Canal Street', 'Summit Ridge', 'Fairgrounds', 'Old Mill'][s] AS StoreName,
        ['East', 'Central', 'West'][s % 3 + 1] AS Region,
        ['Superstore', 'Mall', 'Superstore', 'Outlet', 'Mall', 'Mall', 'Superstore', 'Outlet', 'Mall'][s] AS StoreFormat,
        4000 + 100 * below(160, u(s, 'area')) AS FloorAreaSqFt
    FROM range(1, 10) t(s)
) TO 'Stores.csv';

COPY (
    SELECT 5000 + c AS CustomerKey,
        pick(['Basic', 'Silver', 'Gold', 'Platinum'], u(c, 'tier') ** 1.8) AS LoyaltyTier,
        pick(['18-24', '25-34', '35-49', '50-64', '65+'], u(c, 'age') ** 1.2) AS AgeBand,
        pick(['Female', 'Male'], u(c, 'gender')) AS Gender
    FROM range(700) t(c)
) TO 'Customers.csv';

COPY (
    SELECT 800000 + row_number() OVER (ORDER BY sold, i) AS SaleID, sold AS SaleDate, store AS StoreKey, ProductKey,
        5000 + customer AS CustomerKey, channel AS Channel,
        pick(['Credit Card', 'Debit Card', 'Installment Plan', 'Mobile Wallet', 'Gift Card'], u(i, 'pay') ** 1.6) AS PaymentMethod,
        quantity AS Quantity, discount AS DiscountRate,
        round(quantity * ListPrice * (1 - discount), 2) AS SalesAmount,
        round(quantity * ListPrice * (0.55 + 0.2 * u(p, 'cost')), 2) AS CostAmount,
        (u(i, 'plan') < 0.1 + ListPrice / 4000)::INT AS HasProtectionPlan,
        (u(i, 'return') < 0.05 + 0.01 * (p % 7))::INT AS IsReturned,
        CASE WHEN channel = 'Home Delivery' THEN sold + 1 + below(5 + store, u(i, 'delivery')) END AS DeliveryDate
    FROM draws JOIN products USING (p) ORDER BY sold, i
) TO 'Sales.csv';
