CREATE TABLE draws AS
SELECT i,
    below(620, u(i, 'player') ** 1.9) AS player,
    TIMESTAMP '2024-07-01' + to_days(below(365, u(i, 'day') ** 0.9)) + to_seconds(below(86400, u(i, 'time') ** 0.6)) AS bought,
    below(14, u(i, 'item') ** 1.3) AS item,
    below(5, u(player + 1000 * below(2, u(i, 'other') ** 4), 'game') ** 1.3) AS game,
    pick([0, 0, 0, 0, 0, 10, 25, 50], u(i, 'discount')) AS discount,
    pick(['iOS', 'Android', 'PC', 'PlayStation', 'Xbox'], u(player, 'platform') ** 1.4) AS device
FROM range(2900) t(i);

COPY (
    SELECT 'tx' || (510000 + row_number() OVER (ORDER BY bought, i)) AS transactionId,
        bought AS purchasedAt,
        'p' || (1000 + player) AS playerId,
        DATE '2024-06-30' - below(500, u(player, 'install')) AS installDate,
        pick(['United States', 'Japan', 'Germany', 'Brazil', 'South Korea', 'United Kingdom', 'Canada', 'France'], u(player, 'country') ** 1.6) AS country,
        CASE WHEN u(player, 'told') > 0.08 THEN pick(['18-24', '25-34', '35-44', '45+'], u(player, 'age') ** 1.3) END AS ageBand,
        pick(['Organic', 'Paid Social', 'Influencer', 'Cross Promo'], u(player, 'source') ** 1.5) AS acquisitionSource,
        device AS platform,
        ['Ember Realms', 'Turbo Drift', 'Puzzle Orchard', 'Starfall Tactics', 'Goal Rush'][game + 1] AS gameTitle,
        ['RPG', 'Racing', 'Puzzle', 'Strategy', 'Sports'][game + 1] AS genre,
        ['Pouch of Gems', 'Season Pass', 'Chest of Gems', 'Mystery Crate', 'Neon Outfit', 'Starter Bundle', 'XP Doubler', 'Vault of Gems', 'Legendary Crate', 'Dragon Outfit',
            'Energy Refill', 'Elite Pass', 'Founders Bundle', 'Victory Emote'][item + 1] AS itemName,
        ['Currency', 'Battle Pass', 'Currency', 'Loot Box', 'Cosmetic', 'Bundle', 'Booster', 'Currency', 'Loot Box', 'Cosmetic', 'Booster', 'Battle Pass', 'Bundle', 'Cosmetic'][item + 1] AS itemType,
        discount AS discountPercent,
        round([1.99, 9.99, 19.99, 2.99, 7.99, 4.99, 3.49, 99.99, 14.99, 12.99, 0.99, 24.99, 49.99, 2.49][item + 1] * (1 - discount / 100), 2) AS amountUsd,
        round(amountUsd * CASE WHEN device = 'PC' THEN 0.12 ELSE 0.3 END, 2) AS storeFeeUsd,
        pick(['Card', 'Wallet Balance', 'PayPal', 'Gift Card', 'Carrier Billing'], u(i, 'pay') ** 1.7) AS paymentMethod,
        1 + below(80, u(i, 'level') ** 1.4) AS playerLevel,
        (row_number() OVER (PARTITION BY player ORDER BY bought, i) = 1)::INT AS isFirstPurchase,
        (u(i, 'refund') < 0.05)::INT AS isRefunded
    FROM draws ORDER BY bought, i
) TO 'purchases.csv';
