CREATE TABLE draws AS
SELECT i, DATE '2023-07-01' + below(550, u(i, 'day') ** 0.9) AS opened,
    below(18, u(i, 'merchant') ** 1.5) AS merchant, below(6, u(i, 'reason') ** 1.6) AS reason,
    opened + 6 + below(55 + 6 * reason, u(i, 'days')) AS closed,
    u(i, 'evidence') < 0.7 AS evidence,
    CASE WHEN closed > DATE '2024-12-31' THEN 'Pending' WHEN NOT evidence THEN 'Accepted' WHEN u(i, 'win') < 0.36 + 0.06 * reason THEN 'Won' ELSE 'Lost' END AS result,
    round(8 + [260, 900, 120, 1800, 180, 70][merchant % 6 + 1] * u(i, 'amount') ** 2, 2) AS amount
FROM range(2300) t(i);

COPY (
    SELECT 'DP-' || (60000 + row_number() OVER (ORDER BY opened, i)) AS "Dispute #",
        'M' || (400 + merchant) AS "Merchant ID",
        ['Threadline', 'Gadget Barn', 'PixelForge', 'Skyhop', 'Casa Nova', 'Forkful', 'Urban Sole', 'Wattage', 'QuestKey', 'Roamly', 'Nest & Nook', 'Noodle Dash',
            'Denim Yard', 'Circuit Hub', 'Arcadia Play', 'Harbor Cruises', 'Lamp Loft', 'Green Crate'][merchant + 1] AS "Merchant name",
        ['Apparel', 'Electronics', 'Gaming', 'Travel', 'Home Goods', 'Food Delivery'][merchant % 6 + 1] AS "Merchant category",
        pick(['Visa', 'Mastercard', 'American Express', 'Discover'], u(i, 'network') ** 1.9) AS "Card network",
        pick(['Credit', 'Debit', 'Prepaid'], u(i, 'type') ** 1.6) AS "Card type",
        pick(['First Meridian', 'Oakline Bank', 'Pacific Trust', 'Summit Federal', 'Novo Bank', 'Crown Savings', 'Lakeshore CU'], u(i, 'bank') ** 1.4) AS "Issuing bank",
        CASE WHEN u(i, 'known') > 0.04 THEN pick(['United States', 'Canada', 'United Kingdom', 'Mexico', 'Australia', 'France'], u(i, 'country') ** 2.3) END AS "Cardholder country",
        opened - 2 - below(70 + 8 * reason, u(i, 'lag') ** 1.5) AS "Transaction date",
        opened AS "Opened date",
        CASE WHEN result <> 'Pending' THEN closed END AS "Closed date",
        ['Fraud', 'Item Not Received', 'Not as Described', 'Duplicate Charge', 'Subscription Cancelled', 'Refund Not Processed'][reason + 1] AS "Reason",
        amount AS "Disputed amount",
        CASE WHEN result = 'Won' THEN amount ELSE 0 END AS "Recovered amount",
        pick([15, 15, 20, 25], u(i, 'fee')) AS "Dispute fee",
        result AS "Outcome",
        CASE WHEN evidence THEN 'Yes' ELSE 'No' END AS "Evidence submitted",
        CASE WHEN u(i, 'secure') < CASE WHEN reason = 0 THEN 0.18 ELSE 0.46 END THEN 'Yes' ELSE 'No' END AS "3DS authenticated",
        CASE WHEN u(i, 'assigned') > 0.05 THEN pick(['Asha Pillai', 'Brett Coombs', 'Celia Marquez', 'Deon Price', 'Eva Horak', 'Felix Yuen', 'Gail Norris', 'Hamid Azar'], u(i, 'analyst') ** 1.2) END AS "Assigned analyst"
    FROM draws ORDER BY opened, i
) TO 'disputes.csv';
