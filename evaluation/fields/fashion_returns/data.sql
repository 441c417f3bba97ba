CREATE TABLE draws AS
SELECT i,
    DATE '2024-01-01' + below(540, u(i, 'day') ** 0.9) AS ordered,
    ordered + 4 + below(36, u(i, 'back') ** 1.5) AS came_back,
    below(18, u(i, 'style') ** 1.3) AS style_no,
    below(1100, u(i, 'customer') ** 1.5) AS customer,
    1 + below(3, u(i, 'units') ** 5) AS units,
    [89, 120, 64, 75, 59, 48, 180, 145, 98, 22, 42, 55, 130, 85, 45, 70, 95, 62][style_no + 1] AS price,
    pick([0, 0, 0, 10, 20, 30, 50], u(i, 'markdown')) AS markdown,
    pick(['Refund', 'Exchange', 'Store Credit', 'Rejected'], u(i, 'resolution') ** 2.4) AS outcome,
    pick(['Too Small', 'Too Large', 'Changed Mind', 'Not As Pictured', 'Faulty', 'Arrived Late', 'Wrong Item Sent'], u(i, 'reason') ** 1.5) AS reason,
    pick(['Post', 'In Store', 'Parcel Locker', 'Home Collection'], u(i, 'method') ** 1.6) AS method
FROM range(2500) t(i);

COPY (
    SELECT 'RT' || (40000 + row_number() OVER (ORDER BY came_back, i)) AS "Return ID",
        'W' || (810000 + i * 7) AS "Order Number",
        'C' || (2000 + customer) AS "Customer ID",
        pick(['United Kingdom', 'Germany', 'France', 'Netherlands', 'Ireland', 'Sweden'], u(customer, 'country') ** 1.7) AS "Customer Country",
        CASE WHEN u(customer, 'member') < 0.38 THEN 'Yes' ELSE 'No' END AS "Loyalty Member",
        ordered AS "Order Date",
        came_back AS "Return Date",
        ['Wrap Midi Dress', 'Satin Slip Dress', 'Linen Shirt Dress', 'Wide Leg Jeans', 'Skinny Jeans', 'Cargo Trousers', 'Wool Overcoat', 'Puffer Jacket', 'Denim Jacket',
            'Ribbed Tee', 'Oxford Shirt', 'Silk Cami', 'Chelsea Boots', 'Court Trainers', 'Strappy Sandals', 'Cable Jumper', 'Merino Cardigan', 'Wool Roll Neck'][style_no + 1] AS "Item Name",
        ['Dresses', 'Bottoms', 'Outerwear', 'Tops', 'Footwear', 'Knitwear'][style_no // 3 + 1] AS "Category",
        pick(['Marlowe', 'Juno Lane', 'Northfold', 'Atelier Nine', 'Kestrel', 'Bluebell Row', 'Osaka Grey'], u(i, 'brand') ** 1.3) AS "Brand",
        CASE WHEN style_no // 3 <> 4 THEN pick(['XS', 'S', 'S', 'M', 'M', 'M', 'L', 'L', 'XL'], u(i, 'size')) END AS "Size",
        pick(['Black', 'Navy', 'White', 'Olive', 'Red', 'Camel'], u(i, 'colour') ** 1.5) AS "Colour",
        units AS "Units Returned",
        price AS "Original Price",
        markdown AS "Discount Pct",
        reason AS "Return Reason",
        method AS "Return Method",
        CASE WHEN reason = 'Faulty' THEN 'Damaged' ELSE pick(['New With Tags', 'Tags Removed', 'Worn', 'Damaged'], u(i, 'condition') ** 3) END AS "Item Condition",
        outcome AS "Resolution",
        CASE WHEN outcome = 'Refund' THEN round(units * price * (1 - markdown / 100), 2) END AS "Refund Amount",
        CASE WHEN method = 'In Store' THEN 0 ELSE round(2.5 + 4 * u(i, 'ship') + 3 * (method = 'Home Collection')::INT, 2) END AS "Return Shipping Cost",
        CASE WHEN "Item Condition" IN ('New With Tags', 'Tags Removed') AND outcome <> 'Rejected' AND u(i, 'restock') < 0.9 THEN 'Yes' ELSE 'No' END AS "Restocked"
    FROM draws WHERE came_back <= DATE '2025-06-30' ORDER BY came_back, i
) TO 'returns.csv';
